/**
 * The fewest of some items that it takes to fail, given that all of them do. Earlier ones are preferred. Each item
 * that is needed costs one binary search.
 */
export async function fewest<Item>(
  items: readonly Item[],
  fails: (some: Item[]) => Promise<boolean>,
  { mayBeNone = false } = {},
): Promise<Item[]> {
  const needed: Item[] = [];
  let rest = items;
  while (rest.length > 0) {
    if ((mayBeNone || needed.length > 0) && (await fails(needed))) break;
    let [tooFew, enough] = [0, rest.length];
    while (enough - tooFew > 1) {
      const count = (tooFew + enough) >> 1;
      if (await fails([...needed, ...rest.slice(0, count)])) enough = count;
      else tooFew = count;
    }
    needed.push(rest[enough - 1]!);
    rest = rest.slice(0, enough - 1);
  }
  return needed;
}
