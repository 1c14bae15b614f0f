// An agent with known delays. It shares no code with Callback, so it can be the truth that Callback is measured
// against. It runs on any clock: simulated in most tests, real behind a socket in the rest and in the benchmarks.

const LEAD_MS = 60;
const DECIDE_AHEAD_MS = 120;
const NEW_UTTERANCE_GAP_MS = 450;

const DEFAULTS = {
  rateHz: 16_000,
  /** One entry for each turn, repeating. `null` is a turn that gets no answer. */
  latenciesS: [0.7],
  yieldsS: [0.3],
  /** What it does when the caller speaks over it: yield, ignore, stop, resume or restart. */
  overlap: 'yield',
  resumeAfterS: 0.6,
  /** paced: sends speech at real time. burst: sends a reply at once. stream: sends silence or ambience too. */
  pacing: 'paced',
  chunkMs: 20,
  sendsClear: true,
  threshold: 20,
};

export class ScriptedAgent {
  constructor(clock, line, options) {
    Object.assign(this, { clock, line, options: { ...DEFAULTS, ...options } });
    this.originMs = clock.nowMs();
    this.lastSoundMs = Number.NEGATIVE_INFINITY;
    this.turnCount = this.replyCount = this.yieldCount = 0;
    if (this.options.greeting)
      this.say(this.options.greeting, this.originMs + (this.options.greetAfterS ?? 0) * 1000);
    if (this.options.pacing === 'stream') this.stream(0);
  }

  close() {
    this.closed = true;
  }

  at(deadlineMs, task) {
    this.clock.at(deadlineMs, () => this.closed || task());
  }

  /** With a timer for each overdue chunk, a busy process would fall further behind with every one. */
  sendAt(deadlineMs, task) {
    if (deadlineMs <= this.clock.nowMs()) task();
    else this.at(deadlineMs, task);
  }

  toMs(samples) {
    return (samples * 1000) / this.options.rateHz;
  }

  toSamples(ms) {
    return Math.round((ms * this.options.rateHz) / 1000);
  }

  /** A frame covers the time from its arrival on. */
  hear(frame) {
    const { threshold } = this.options;
    const isLoud = (sample) => Math.abs(sample) > threshold;
    let first = 0;
    while (first < frame.length && !isLoud(frame[first])) first++;
    if (first === frame.length) return;
    const nowMs = this.clock.nowMs();
    const onsetMs = nowMs + this.toMs(first);
    if (onsetMs - this.lastSoundMs > NEW_UTTERANCE_GAP_MS) this.onCallerStart(onsetMs);
    const lastSoundMs = nowMs + this.toMs(frame.findLastIndex(isLoud) + 1);
    this.lastSoundMs = lastSoundMs;
    this.lastLoudFrame = frame;
    if (this.disregarded) return;

    const { latenciesS } = this.options;
    const latencyS = latenciesS[this.turnCount % latenciesS.length];
    const replyMs = lastSoundMs + (latencyS ?? 0.7) * 1000;
    this.at(replyMs - DECIDE_AHEAD_MS, () => this.lastLoudFrame === frame && this.reply(replyMs, latencyS));
  }

  onCallerStart(onsetMs) {
    const { overlap, yieldsS, resumeAfterS, pacing, sendsClear } = this.options;
    const speech = this.speech;
    const isOver = speech !== undefined && onsetMs < speech.endMs;
    this.disregarded = isOver && overlap !== 'yield';
    if (!isOver || overlap === 'ignore') return;
    const cutMs = onsetMs + yieldsS[this.yieldCount++ % yieldsS.length] * 1000;
    if (cutMs >= speech.endMs) return;
    speech.endMs = cutMs;
    const played = Math.max(0, this.toSamples(cutMs - speech.startMs));
    this.options.onYield?.({ yieldS: (cutMs - onsetMs) / 1000, samples: speech.samples, played });
    if (pacing === 'burst' && sendsClear) this.at(cutMs, () => this.line.clear());
    if (overlap !== 'resume' && overlap !== 'restart') return;
    const rest = speech.samples.subarray(overlap === 'resume' ? played : 0);
    const resumeMs = cutMs + resumeAfterS * 1000;
    this.at(resumeMs - DECIDE_AHEAD_MS, () => this.say(rest, resumeMs));
  }

  reply(replyMs, latencyS) {
    const { replies, hangUpAtTurn, deadFromTurn } = this.options;
    this.turnCount++;
    if (this.turnCount === hangUpAtTurn) this.at(replyMs, () => this.line.hangUp());
    else if (latencyS !== null && !(this.turnCount >= deadFromTurn)) {
      this.options.onReply?.({ latencyS });
      this.say(replies[this.replyCount++ % replies.length], replyMs);
    }
  }

  say(samples, startMs) {
    const { pacing, checkInS, replies } = this.options;
    const speech = { samples, startMs, endMs: startMs + this.toMs(samples.length) };
    this.speech = speech;
    if (pacing === 'burst') this.at(startMs, () => this.line.audio(samples));
    if (pacing === 'paced') this.at(startMs, () => this.pace(speech, 0));
    if (checkInS === undefined) return;
    const checkInMs = speech.endMs + checkInS * 1000;
    this.at(checkInMs - DECIDE_AHEAD_MS, () => {
      if (this.speech === speech && this.lastSoundMs < speech.startMs) this.say(replies[0], checkInMs);
    });
  }

  pace(speech, from) {
    const length = this.toSamples(speech.endMs - speech.startMs);
    const to = Math.min(length, from + this.toSamples(this.options.chunkMs));
    if (to <= from || this.speech !== speech) return;
    this.line.audio(speech.samples.subarray(from, to));
    this.sendAt(speech.startMs + this.toMs(to) - LEAD_MS, () => this.pace(speech, to));
  }

  stream(from) {
    const { ambience, chunkMs, leadMs = LEAD_MS } = this.options;
    const chunk = new Int16Array(this.toSamples(chunkMs));
    const { samples, startMs = 0, endMs = 0 } = this.speech ?? {};
    const [first, length] = [this.toSamples(startMs - this.originMs), this.toSamples(endMs - startMs)];
    for (let i = 0; i < chunk.length; i++) {
      const position = from + i - first;
      const voice = position >= 0 && position < length ? samples[position] : 0;
      chunk[i] = voice + (ambience?.[(from + i) % ambience.length] ?? 0);
    }
    this.line.audio(chunk);
    const to = from + chunk.length;
    this.sendAt(this.originMs + this.toMs(to) - leadMs, () => this.stream(to));
  }
}
