import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { AudioSource } from '@livekit/rtc-node';
import { SAMPLE_RATE_HZ } from '../../core/time.ts';
import { VERSION } from '../../package.ts';

interface Bindings {
  livekitInitialize(onEvent: (bytes: Uint8Array) => void, captureLogs: boolean, version: string): void;
  FfiEvent: { fromBinary(bytes: Uint8Array): unknown };
}

/**
 * The library has its native half send it every trace line, about 3,000 for each join, and then drops them. Decoding
 * those blocks the process for 20 to 50 ms, which deepens the jitter buffers of its other calls for seconds. It has
 * no setting for that, so this starts the native half again without them. It is why the library's version is pinned.
 */
export function stopNativeLogs(): void {
  // The first use of the library starts its client.
  void new AudioSource(SAMPLE_RATE_HZ, 1, 0).close();
  const client = (globalThis as unknown as { _ffiClientInstance: EventEmitter })._ffiClientInstance;
  const fromLibrary = createRequire(createRequire(import.meta.url).resolve('@livekit/rtc-node'));
  const { livekitInitialize, FfiEvent }: Bindings = fromLibrary('@livekit/rtc-ffi-bindings');
  livekitInitialize((bytes) => client.emit('ffi_event', FfiEvent.fromBinary(bytes)), false, VERSION);
}
