import type { Quality } from '../../core/heard.ts';
import { type Span, totalS } from '../../core/spans.ts';
import { formatSeconds, percent, plural } from '../../core/text.ts';
import type { Timeline } from '../timeline.ts';
import { lettersPerSecond } from '../voice.ts';
import { type Check, type CheckFinding, quantileOf } from './check.ts';

const AUDIBLE_GAP_S = 0.06;
/** Shorter gaps are only a note, unless there are so many that they take this share of the speech. */
const CHOPPED_SHARE = 0.1;
const NOTED_GAPS = 5;
/** A stall or jitter of ours can starve an agent that sends a frame for each that it gets. */
const OUR_FAULT_REACH_S = 0.3;
const REACTION_S = 1;
/** A hard consonant can pass for a click now and then, so a long call has a few. */
const CLICKS = { least: 3, everySpeechS: 10 };
const MAX_CLIPPED_SHARE = 0.01;
/** Past the first of these no voice speaks. Past the second, one does only if the other measure is ordinary. */
const PITCH_HZ = { low: [62, 82], high: [400, 290] } as const;
const LETTERS_PER_SECOND = { slow: 11.5, fast: 19 };
/** A man's voice at 24 kHz, played at 16 kHz, is no deeper than a bass. But no bass drawls this much. */
const DRAWL = { pitchHz: 92, lettersPerSecond: 10.5 };
const USUAL_RATES_HZ = [8000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
const PACE_TOLERANCE = 0.03;

const CAUSES = {
  gaps: 'Its audio comes slower than it plays: the speech engine or the event loop stalls. Send a little ahead.',
  clicks: 'Each chunk has a WAV header, or is resampled on its own.',
  clipping: 'Too much gain, or samples scaled for another bit depth.',
  rate: "Its speech engine's sample rate is not the line's. Resample it, or set the target's sample_rate.",
};

type Damage = Omit<CheckFinding, 'call'>;

/** Holes that neither the caller nor Callback can have caused. */
function gapsOf({ quality, caller, clears, line }: Timeline): Span[] {
  return (quality?.holes ?? []).filter(({ start_s, end_s }) => {
    const around = { start_s: Math.max(0, start_s - OUR_FAULT_REACH_S), end_s: end_s + OUR_FAULT_REACH_S };
    const mayHaveYielded = caller.some(
      (sound) => sound.start_s < start_s && sound.end_s > start_s - REACTION_S,
    );
    const wasCleared = clears.some(({ t_s }) => t_s > around.start_s && t_s < end_s);
    return !mayHaveYielded && !wasCleared && line.doubtS(around, 0) < (end_s - start_s) / 2;
  });
}

function isAudible({ start_s, end_s }: Span): boolean {
  return end_s - start_s >= AUDIBLE_GAP_S;
}

function gapDamage(call: Timeline, allowed: number): Damage[] {
  const all = gapsOf(call);
  const audible = all.filter(isAudible);
  const isChopped = all.length >= NOTED_GAPS && totalS(all) > CHOPPED_SHARE * totalS(call.sounds);
  const gaps = isChopped || audible.length === 0 ? all : audible;
  if (audible.length === 0 && all.length < NOTED_GAPS) return [];
  const message = `The agent's speech broke up ${plural(gaps.length, 'time')} in the middle of a word, for ${formatSeconds(totalS(gaps))} in all (limit ${allowed} gaps of 60 ms a call).`;
  const verdict = isChopped || audible.length > allowed ? 'fail' : 'note';
  return [{ verdict, at_s: gaps[0]!.start_s, end_s: gaps[0]!.end_s, message, usual_cause: CAUSES.gaps }];
}

function sampleDamage(
  { sounds }: Timeline,
  { clicks_s: clicksS, clipped_share, clipped_at_s }: Quality,
): Damage[] {
  const damage: Damage[] = [];
  const add = (
    atS: number,
    message: string,
    usual_cause: string,
    verdict: Damage['verdict'] = 'fail',
  ): void => void damage.push({ verdict, at_s: atS, end_s: atS, message, usual_cause });
  if (clicksS.length >= CLICKS.least) {
    const verdict = clicksS.length >= totalS(sounds) / CLICKS.everySpeechS ? 'fail' : 'note';
    add(
      clicksS[0]!,
      `The agent's audio has ${clicksS.length} clicks as loud as its voice.`,
      CAUSES.clicks,
      verdict,
    );
  }
  if (clipped_share > MAX_CLIPPED_SHARE) {
    const message = `The agent's voice is distorted: ${percent(clipped_share)} of it is at full scale (limit ${percent(MAX_CLIPPED_SHARE)}).`;
    add(clipped_at_s!, message, CAUSES.clipping);
  }
  return damage;
}

/** The rate at which the agent's audio would be arriving in real time, if that is a usual one and not the line's. */
function rateByPace({ ended: { pace }, plan }: Timeline): number | undefined {
  const rateHz = (pace ?? 1) * plan.sample_rate;
  const usual = USUAL_RATES_HZ.find((candidate) => Math.abs(rateHz / candidate - 1) < PACE_TOLERANCE);
  return usual === plan.sample_rate ? undefined : usual;
}

/** Whether the sound has one sign of a wrong sample rate, so that the speed of the words could be the second. */
export function hasOddRate(call: Timeline): boolean {
  const pitchHz = call.quality?.pitch_hz;
  if (!pitchHz) return false;
  return pitchHz < DRAWL.pitchHz || pitchHz > PITCH_HZ.high[1] || rateByPace(call) !== undefined;
}

/** A deep voice or a slow one is a choice. It takes two signs that agree, or a pitch that no voice has. */
function rateDamage(call: Timeline, { pitch_hz: pitchHz }: Quality): Damage[] {
  const [speed, rateHz, [first]] = [lettersPerSecond(call), rateByPace(call), call.stretches];
  if (pitchHz === null || !first) return [];
  const isSlow = speed !== undefined && speed < LETTERS_PER_SECOND.slow;
  const isFast = speed !== undefined && speed > LETTERS_PER_SECOND.fast;
  const arrives = rateHz === undefined ? 'in time' : rateHz > call.plan.sample_rate ? 'early' : 'late';
  const signs = (...holds: boolean[]): boolean => holds.filter(Boolean).length >= 2;
  const drawls = pitchHz < DRAWL.pitchHz && speed !== undefined && speed < DRAWL.lettersPerSecond;
  const tooLow =
    pitchHz < PITCH_HZ.low[0] || drawls || signs(pitchHz < PITCH_HZ.low[1], isSlow, arrives === 'early');
  const tooHigh = pitchHz > PITCH_HZ.high[0] || signs(pitchHz > PITCH_HZ.high[1], isFast, arrives === 'late');
  if (!tooLow && !tooHigh) return [];
  const measured = `${pitchHz} Hz${speed === undefined ? '' : `, ${speed.toFixed(1)} letters a second`}`;
  const pace =
    rateHz === undefined
      ? ''
      : ` Its audio arrives as fast as ${rateHz} Hz would, on a line of ${call.plan.sample_rate} Hz.`;
  const message = `The agent's voice plays too ${tooLow ? 'deep and slow' : 'high and fast'} (${measured}).${pace}`;
  // Some frameworks send at twice real time on purpose, and some agents speak slowly.
  const isSure = !(tooLow && pitchHz >= PITCH_HZ.low[1] && rateHz === 2 * call.plan.sample_rate);
  return [
    {
      verdict: isSure ? 'fail' : 'review',
      at_s: first.start_s,
      end_s: first.end_s,
      message,
      usual_cause: CAUSES.rate,
    },
  ];
}

export const audioDamage: Check = (calls, limits) => {
  const heard = calls.filter(({ quality }) => quality);
  const findings = heard.flatMap((call) => {
    const damage = [
      ...rateDamage(call, call.quality!),
      ...gapDamage(call, limits.audio_gaps),
      ...sampleDamage(call, call.quality!),
    ];
    return damage.map((finding) => ({ call: call.plan.id, ...finding }));
  });
  return {
    metrics: {
      audio_gaps: quantileOf(
        heard.map((call) => gapsOf(call).filter(isAudible).length),
        1,
      ),
      voice_pitch_hz: quantileOf(
        heard.flatMap(({ quality }) => quality!.pitch_hz ?? []),
        0.5,
      ),
    },
    findings,
  };
};
