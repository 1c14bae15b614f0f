import { decodeWav } from '../audio/wav.ts';
import { CallbackError, explain } from '../core/errors.ts';
import { Courier, type Tries } from '../llm/courier.ts';
import { type Model, openModel, refuseMissingKey } from '../llm/model.ts';
import { type Provider, type Service, serviceOf } from '../llm/services.ts';
import { Spending } from '../llm/spending.ts';
import type { Project } from '../scenario/project.ts';
import type { HostedVoice } from '../speech/caller-voice.ts';

const TITLES = { llm: 'The model', judge: "The judge's model", tts: "The callers' voice" };
const USUAL_VOICE = 'alloy';
export type Role = 'llm' | 'judge';

/** The models that one command may ask, under one spending cap. None is set up until it is needed. */
export class LanguageModels {
  readonly spending: Spending;
  private readonly opened = new Map<Role, Promise<Model>>();

  /** `isLocal` puts Ollama in place of any other provider. */
  constructor(
    private readonly project: Project,
    private readonly isLocal = false,
  ) {
    this.spending = new Spending(project.config.cost_cap_usd);
  }

  serviceFor(role: Role): Service {
    const { providers } = this.project.config;
    const key = role === 'judge' && providers.judge ? 'judge' : 'llm';
    const provider: Provider = providers[key] ?? { name: 'gemini' };
    const isReplaced = this.isLocal && provider.name.trim().toLowerCase() !== 'ollama';
    return serviceOf(isReplaced ? { name: 'ollama' } : provider, `providers.${key}`, this.project.env);
  }

  /** Throws with cause and remedy if the model could not be asked. */
  require(role: Role, title = TITLES[role]): void {
    refuseMissingKey(title, this.serviceFor(role));
  }

  open(role: Role): Promise<Model> {
    const model = this.opened.get(role) ?? this.openService(TITLES[role], this.serviceFor(role));
    this.opened.set(role, model);
    return model;
  }

  openService(title: string, service: Service, tries?: Tries): Promise<Model> {
    return openModel(title, service, this.spending, tries);
  }

  /** Absent if callers have Callback's own voices. A line that is cached needs no key. */
  hostedVoice(signal: AbortSignal): HostedVoice | undefined {
    const { tts } = this.project.config.providers;
    if (!tts || tts.name.trim().toLowerCase() === 'kokoro') return undefined;
    const service = serviceOf(tts, 'providers.tts', this.project.env);
    const courier = new Courier(`${TITLES.tts} (${service.model})`, service, this.spending);
    const voice = tts.voice ?? USUAL_VOICE;
    const speak = async (input: string, speed: number): Promise<Int16Array> => {
      refuseMissingKey(TITLES.tts, service);
      const { openAiSpeech } = await import('../llm/openai.ts');
      // Speech is priced by the character, at about what a token costs.
      const wav = await courier.deliver(
        input.length,
        (inTime) => openAiSpeech(service, { input, voice, speed }, inTime),
        signal,
      );
      try {
        return decodeWav(wav);
      } catch (error) {
        throw new CallbackError(`${TITLES.tts} sent no WAV file: ${explain(error)}.`, 'Check providers.tts.');
      }
    };
    return { recipe: [service.name, service.model, voice, service.options], speak };
  }
}
