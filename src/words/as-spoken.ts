function spellOut(digits: string): string {
  return [...digits.replace(/\D/g, '')].join(' ');
}

/** Rewrites English that a phonemizer would read in a way that no caller does. */
export function asSpoken(text: string): string {
  return text
    .replaceAll('’', "'")
    .replace(/\b(Mr|Mrs|Ms|Dr|St)\./g, '$1')
    .replace(/\b([ap])\.m\./gi, '$1m')
    .replace(/\$(\d[\d,]*)\.(\d\d)\b/g, '$1 dollars $2')
    .replace(/\$(\d[\d,]*\d|\d)/g, '$1 dollars')
    .replace(/\b(\d{1,2}):00\b/g, '$1')
    .replace(/\b(\d{3}[-.])?\d{3}[-.]\d{4}\b/g, (phone) => phone.split(/[-.]/).map(spellOut).join(', '))
    .replace(/\b\d{7,}\b/g, spellOut)
    .replace(/\b(?=[A-Z]*\d)(?=\d*[A-Z])(?!\d+[AP]M\b)[A-Z\d]{3,}\b/g, (code) => [...code].join(' '));
}
