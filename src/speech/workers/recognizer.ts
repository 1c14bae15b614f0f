import './setup.ts';
import { loadRecognizer, recognize } from '../moonshine.ts';

export function load(paths: Record<string, string>): void {
  loadRecognizer(paths);
}

export function transcribe({ paths, speech }: { paths: Record<string, string>; speech: Int16Array }): string {
  return recognize(paths, speech);
}
