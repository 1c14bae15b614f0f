import { useLayoutEffect } from 'preact/hooks';

/** Acts on keys, by their lower-case names, unless the control that has the focus has a use for them. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const key = event.key.toLowerCase();
      const target = event.target as Element;
      const isTaken = target.matches('select') || (key === ' ' && target.matches('button:focus-visible'));
      if (isTaken || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
      event.preventDefault();
      actions[key]!();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [actions]);
}
