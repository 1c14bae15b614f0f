import type { Recognize } from '../call/live-words.ts';
import type { Plan } from '../core/plan.ts';
import { LONGEST_FILLER_S } from '../core/stock-phrases.ts';
import { toSamples } from '../core/time.ts';

/** Speech as short as this may be "let me check", which changes what any caller does next. */
const LONGEST_FILLER_SAMPLES = toSamples(LONGEST_FILLER_S + 0.5);

interface Request {
  plan: Plan;
  speech: Int16Array;
  onText(text: string): void;
}

export function listensForWords({ script, branches }: Pick<Plan, 'script' | 'branches'>): boolean {
  return branches.length > 0 || script.some(({ wait_for }) => wait_for);
}

/** Shares one recogniser among live calls. Words that a caller is waiting for go first. */
export class LiveRecognition {
  private queues: { urgent: Request[]; rest: Request[] } = { urgent: [], rest: [] };
  private isBusy = false;

  constructor(
    private readonly transcribe: (plan: Plan, speech: Int16Array) => Promise<string>,
    private readonly onError: (error: unknown) => void,
  ) {}

  for(plan: Plan): Recognize {
    return (speech, onText) => {
      const isUrgent = listensForWords(plan) || speech.length <= LONGEST_FILLER_SAMPLES;
      this.queues[isUrgent ? 'urgent' : 'rest'].push({ plan, speech, onText });
      if (!this.isBusy) this.drain().catch(this.onError);
    };
  }

  /** What is left of a call that has ended is recognised from its recording. */
  forget({ id }: Plan): void {
    const others = (queue: Request[]): Request[] => queue.filter(({ plan }) => plan.id !== id);
    this.queues = { urgent: others(this.queues.urgent), rest: others(this.queues.rest) };
  }

  private async drain(): Promise<void> {
    this.isBusy = true;
    for (let next = this.take(); next; next = this.take())
      next.onText(await this.transcribe(next.plan, next.speech));
    this.isBusy = false;
  }

  private take(): Request | undefined {
    return this.queues.urgent.shift() ?? this.queues.rest.shift();
  }
}
