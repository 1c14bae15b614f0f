import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Carriage } from '../core/plan.ts';
import { type Target, withPort } from '../core/target.ts';
import { TRANSPORTS } from '../core/transports.ts';
import { writeAtomically } from '../files.ts';
import { toJson } from './stored-json.ts';

const calibrationSchema = z.object({
  delay_s: z.number().min(0),
  lowest_s: z.number(),
  highest_s: z.number(),
  calibrated_at: z.iso.datetime(),
});
export type Calibration = z.infer<typeof calibrationSchema>;

/** A socket's delay is that of its rate conversion. LiveKit's depends on the way to its server. */
function keyOf({ transport, url, sampleRateHz }: Target): string {
  return `${transport} ${transport === 'livekit' ? new URL(withPort(url, 1)).host : sampleRateHz}`;
}

/** What `callback calibrate` has measured on this machine. It is a cache: a damaged one is as good as none. */
export class Calibrations {
  readonly path: string;
  private readonly byKey: Record<string, Calibration> = {};

  constructor(cacheDir: string) {
    this.path = join(cacheDir, 'calibration.json');
    try {
      this.byKey = z.record(z.string(), calibrationSchema).parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      // Results then give the usual figure, and say that it is only that.
    }
  }

  carriageOf(target: Target): Carriage {
    const name = target.transport;
    const { delay_s = TRANSPORTS[name].usualDelayS, calibrated_at = null } = this.byKey[keyOf(target)] ?? {};
    return { name, delay_s, calibrated_at };
  }

  async save(target: Target, calibration: Calibration): Promise<void> {
    this.byKey[keyOf(target)] = calibration;
    await writeAtomically(this.path, toJson(this.byKey));
  }
}
