// Codes and phone numbers as agents read them back, each with a value that is one symbol away.
import { between, pick, randomStream } from '../dist/src/core/random.js';

const DIGITS = [...'0123456789'];
/** No "O": spoken, it is the same as 0. */
const LETTERS = [...'ABCDEFGHIJKLMNPQRSTUVWXYZ'];
const SOUND_ALIKES = ['BCDEGPTVZ3', 'MN', 'FSX', 'AJK8H', 'IY', '59', 'QU2'];
const DIGIT_WORDS = 'zero one two three four five six seven eight nine'.split(' ');
const EXAMPLES = { B: 'Bravo', D: 'Delta', M: 'Mike', N: 'November', P: 'Peter', S: 'Sugar', T: 'Tango' };

/** The second look was tuned on the sets before `held-out`, so only that one says how well it does. */
export const SETS = {
  tuning: {
    voices: ['af_heart', 'am_michael', 'bf_emma', 'em_alex', 'piper'],
    code: ['Your booking code is #.', 'The reference is #, please keep it safe.', 'I have # on file.'],
    phone: ['I will call you on #.', 'Your number is #, is that right?'],
  },
  'more-tuning': {
    voices: ['af_bella', 'am_fenrir', 'bm_george', 'hf_beta', 'hm_psi', 'human'],
    code: ['That was order #.', 'Quote # when you arrive.', 'So the ticket number is #. Anything else?'],
    phone: ['You can reach the clinic at #.', 'We will text # shortly.', 'Let me repeat that: #.'],
  },
  'accent-tuning': {
    voices: ['hf_alpha', 'hm_omega', 'ef_dora', 'piper', 'human'],
    code: [
      'Your confirmation is #.',
      'Please write down # for the driver.',
      'The claim is filed as #. Goodbye.',
    ],
    phone: ['Our front desk is on #.', 'Is # still the best number?', 'I have changed it to #, thanks.'],
  },
  'sentence-tuning': {
    voices: ['af_sarah', 'am_onyx', 'bf_isabella', 'bm_lewis', 'if_sara', 'human'],
    code: [
      'The parcel is tracked under #.',
      'Use voucher # before Sunday.',
      'Thank you, I found policy #. How can I help?',
    ],
    phone: [
      'The engineer will ring from #.',
      'Shall I send the link to #?',
      'For billing, dial # during office hours.',
    ],
  },
  'held-out': {
    voices: ['af_nova', 'am_eric', 'bf_alice', 'bm_daniel', 'pf_dora', 'human'],
    code: [
      'Your locker opens with #.',
      'Right, application # has been approved.',
      'Hand the cashier code # on your way out.',
      'Was that #, or did I mishear?',
      'The serial we hold is #. Take care.',
    ],
    phone: [
      'Our night line is #.',
      'The nurse answers # until noon.',
      'May I leave a message at #?',
      'Good, # is saved as your mobile.',
      'If it leaks again, phone # straight away.',
    ],
  },
};

function drawValue(kind, random) {
  const length = kind === 'phone' ? pick(random, [7, 10]) : Math.floor(between(random, 5, 8));
  const symbols = [];
  while (symbols.length < length) {
    const fresh = pick(random, kind === 'code' && random() < 0.5 ? LETTERS : DIGITS);
    symbols.push(symbols.length > 0 && random() < 0.12 ? symbols.at(-1) : fresh);
  }
  // North America's leading 1 may be added or left out, so one more of it would be no slip.
  return length === 10 && symbols[0] === '1' ? drawValue(kind, random) : symbols.join('');
}

/** One symbol for another, which is a sound-alike in one case of four if there is any. */
function slipOf(value, kind, random) {
  const [way, at] = [random(), Math.floor(random() * value.length)];
  const others = (kind === 'phone' || /\d/.test(value[at]) ? DIGITS : LETTERS).filter(
    (one) => one !== value[at],
  );
  const group = SOUND_ALIKES.find((alike) => alike.includes(value[at])) ?? '';
  const alike = others.filter((one) => group.includes(one));
  return (
    value.slice(0, at) + pick(random, way < 0.25 && alike.length > 0 ? alike : others) + value.slice(at + 1)
  );
}

/** One symbol too many or too few: of a repeated one, if there is any. */
function miscountOf(value, random) {
  const at = /(.)\1/.test(value) ? value.search(/(.)\1/) : Math.floor(random() * value.length);
  return value.slice(0, at) + (random() < 0.5 ? '' : value[at].repeat(2)) + value.slice(at + 1);
}

function spoken(value, kind, random) {
  const [saysOh, saysDouble, givesExamples] = [0.4, 0.3, 0.2].map((share) => random() < share);
  const nameOf = (symbol) => {
    if (/\d/.test(symbol)) return symbol === '0' && saysOh ? 'oh' : DIGIT_WORDS[symbol];
    return givesExamples && EXAMPLES[symbol] ? `${symbol} as in ${EXAMPLES[symbol]}` : symbol;
  };
  const groups = kind === 'phone' ? value.match(/...(?=....)|.+/g) : [value];
  const wordsOf = (group) =>
    group
      .match(saysDouble ? /(\d)\1|./g : /./g)
      .map((part) => (part.length > 1 ? `double ${nameOf(part[0])}` : nameOf(part)));
  return groups.map((group) => wordsOf(group).join(kind === 'phone' ? ' ' : ', ')).join(', ');
}

export function readBackCases(set, count, seed) {
  return Array.from({ length: count }, (_, index) => {
    const random = randomStream('read-backs', set, seed, index);
    const { voices, ...sentences } = SETS[set];
    const kind = random() < 0.55 ? 'code' : 'phone';
    const value = drawValue(kind, random);
    const text = pick(random, sentences[kind]).replace('#', spoken(value, kind, random));
    return {
      voice: voices[index % voices.length],
      kind,
      value,
      text,
      slip: slipOf(value, kind, random),
      miscount: miscountOf(value, random),
    };
  });
}
