// A module hook. The tests' helpers import TypeScript, so a benchmark that uses them gets the built files in its place.
export function resolve(specifier, context, next) {
  return next(specifier.replace(/^\.\.\/\.\.\/src\/(.*)\.ts$/, '../../dist/src/$1.js'), context);
}
