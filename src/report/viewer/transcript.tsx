import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { CallResult } from '../../core/results.ts';
import { formatSeconds } from '../../core/text.ts';
import { type Player, useFollowed } from './player.ts';

export function Transcript({ call, player }: { call: CallResult; player: Player }): JSX.Element {
  const lines = useMemo(() => {
    const caller = call.speech.caller.map((speech) => ({
      ...speech,
      side: 'caller',
      untranscribed: undefined,
    }));
    const agent = call.speech.agent.map((speech) => ({ ...speech, side: 'agent', kind: 'turn' }));
    return [...caller, ...agent].sort((a, b) => a.start_s - b.start_s);
  }, [call]);
  // Both sides may be speaking. In a pause, the line that began last stays marked.
  const current = useFollowed(() => {
    const { timeS } = player;
    const sounding = lines.findLastIndex(({ start_s, end_s }) => start_s <= timeS && timeS < end_s);
    return sounding >= 0 ? sounding : lines.findLastIndex(({ start_s }) => start_s <= timeS);
  }, [lines, player]);

  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.children[current] as HTMLElement | undefined;
    // Only the list scrolls, so that the page stays where the user left it.
    if (row) list.current!.scrollTop = row.offsetTop - (list.current!.clientHeight - row.clientHeight) / 2;
  }, [current]);

  return (
    <section>
      <h3>Transcript</h3>
      <div class="list transcript" ref={list}>
        {lines.map(({ start_s, side, kind, text, untranscribed }, index) => (
          <button
            type="button"
            key={`${side} ${start_s}`}
            class={`row ${side}`}
            aria-current={index === current}
            onClick={() => player.playFrom(start_s)}
          >
            <time>{formatSeconds(start_s)}</time>
            <span>
              <b>{kind === 'turn' ? side : `${side}, ${kind.replaceAll('_', ' ')}`}</b>{' '}
              <span class={text ? 'words' : 'dim'}>
                {text || (untranscribed ? 'not transcribed yet' : 'no words recognised')}
              </span>
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
