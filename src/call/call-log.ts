import type { AgentReport, CallEvent } from '../core/events.ts';
import { quantile } from '../core/quantile.ts';
import { round3 } from '../core/time.ts';

const MAX_MESSAGES = 1000;
const MAX_REPORTS_OF_A_KIND = 10_000;
const LOGGED_STALL_S = 0.02;

/** What happens in one call, as it will stand in events.jsonl. */
export class CallLog {
  private readonly events: CallEvent[] = [];
  private readonly reportCounts = new Map<string, number>();
  private readonly lateMs: number[] = [];
  private stallEndS = 0;

  get frameLateP99Ms(): number {
    return round3(quantile(this.lateMs, 0.99) ?? 0);
  }

  add(...events: CallEvent[]): void {
    this.events.push(...events);
  }

  report(report: AgentReport, atS: number): void {
    const count = (this.reportCounts.get(report.type) ?? 0) + 1;
    this.reportCounts.set(report.type, count);
    if (count > (report.type === 'agent_message' ? MAX_MESSAGES : MAX_REPORTS_OF_A_KIND)) return;
    const { type, ...fields } = report;
    this.events.push({ type, t_s: round3(atS), ...fields } as CallEvent);
  }

  frameLeft(lateMs: number): void {
    this.lateMs.push(lateMs);
  }

  /** One stall can be noticed more than once, so only the part that is new is logged. */
  stalled(lengthS: number, endS: number): void {
    const startS = Math.max(endS - lengthS, this.stallEndS);
    if (endS - startS < LOGGED_STALL_S) return;
    this.stallEndS = endS;
    this.events.push({ type: 'stall', t_s: round3(startS), end_s: round3(endS) });
  }

  inOrder(): CallEvent[] {
    return this.events.toSorted((a, b) => a.t_s - b.t_s);
  }
}
