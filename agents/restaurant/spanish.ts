import { fold } from '../../src/words/number-words.ts';
import type { Bugs } from './bugs.ts';
import type { Conversation } from './conversation.ts';

export const SPANISH_PHRASES = {
  greeting: 'Restaurante El Olivo, ¿en qué puedo ayudarle?',
  askName: 'Con mucho gusto. ¿A qué nombre está la reserva?',
  found: 'Tiene una mesa para cuatro personas el viernes.',
  code: 'Su número de reserva es cinco, ocho, dos, nueve.',
  wrongCode: 'Su número de reserva es cinco, ocho, tres, nueve.',
  askMore: '¿Necesita algo más?',
  stillThere: '¿Sigue usted ahí?',
  goodbye: 'Gracias por llamar, hasta luego.',
};

/** Looks a booking up, in Spanish. It is there to show a call in another language, and does no more. */
export class SpanishDialog implements Conversation {
  readonly greeting = SPANISH_PHRASES.greeting;
  isOver = false;
  private hasAskedName = false;

  constructor(private readonly bugs: Bugs) {}

  respond(said: string): string[] {
    this.isOver = /adios|hasta luego/.test(fold(said));
    if (this.isOver) return [SPANISH_PHRASES.goodbye];
    if (!this.hasAskedName) {
      this.hasAskedName = true;
      return [SPANISH_PHRASES.askName];
    }
    const { found, code, wrongCode, askMore } = SPANISH_PHRASES;
    return [found, this.bugs.has('wrong-read-back') ? wrongCode : code, askMore];
  }

  checkIn(): string[] {
    return [SPANISH_PHRASES.stillThere];
  }

  isUnfinished(): boolean {
    return false;
  }

  isTelling(said: string): boolean {
    return said !== '';
  }
}
