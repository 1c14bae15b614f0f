import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Verdict } from '../../core/results.ts';
import { VERDICT_LABELS } from '../wording.ts';

const CONFIRMED_MS = 1500;

export function Badge({ verdict }: { verdict: Verdict }): JSX.Element {
  return <span class={`badge ${verdict}`}>{VERDICT_LABELS[verdict]}</span>;
}

export function CopyButton({ label, text }: { label: string; text(): string }): JSX.Element {
  const [outcome, setOutcome] = useState('');
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome('Copied');
    } catch {
      setOutcome('The browser refused');
    }
    setTimeout(() => setOutcome(''), CONFIRMED_MS);
  };
  return (
    <button type="button" class="tool" onClick={copy} aria-live="polite">
      {outcome || label}
    </button>
  );
}

export function ThemeButton(): JSX.Element {
  const [isDark, setDark] = useState(() => matchMedia('(prefers-color-scheme: dark)').matches);
  const flip = (): void => {
    document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
    setDark(!isDark);
  };
  return (
    <button type="button" class="tool" onClick={flip}>
      {isDark ? 'Light' : 'Dark'} theme
    </button>
  );
}

interface PagedProps<Item> {
  items: readonly Item[];
  pageSize: number;
  children(shown: readonly Item[]): ComponentChildren;
}

/** A long list is drawn a page at a time, so that a large run opens at once. */
export function Paged<Item>({ items, pageSize, children }: PagedProps<Item>): JSX.Element {
  const [count, setCount] = useState(pageSize);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button type="button" class="tool more" onClick={() => setCount(2 * count)}>
          Show more ({items.length - count} left)
        </button>
      )}
    </>
  );
}
