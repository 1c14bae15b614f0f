import type { JSX } from 'preact';
import { describeCriterion } from '../../core/opinion.ts';
import type { CallResult } from '../../core/results.ts';
import type { Player } from './player.ts';

/** The judge's scores. Each plays the turn that it quotes. */
export function Criteria({ call, player }: { call: CallResult; player: Player }): JSX.Element | null {
  if (!call.opinion) return null;
  const { model, criteria } = call.opinion;
  return (
    <>
      <h3>
        Judge <span class="dim">{model}</span>
      </h3>
      <div class="list criteria">
        {criteria.map((criterion) => {
          const { score, threshold, confidence, met, gates, reason, quote, start_s } = criterion;
          const standing = [
            threshold > 0 && `limit ${threshold}`,
            `confidence ${confidence}`,
            !gates && 'advice',
          ];
          return (
            <button
              type="button"
              key={criterion}
              class={met ? 'row pass' : gates ? 'row fail' : 'row review'}
              onClick={() => player.playFrom(start_s)}
            >
              <b>{score.toFixed(2)}</b>
              <span>
                {describeCriterion(criterion)} <span class="dim">{standing.filter(Boolean).join(' · ')}</span>
                <br />
                {reason} {quote !== undefined && <q class="dim">{quote}</q>}
              </span>
            </button>
          );
        })}
      </div>
    </>
  );
}
