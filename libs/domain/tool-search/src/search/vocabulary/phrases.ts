/** Phrases that mean one word, which is the word that tools use. */
const PHRASES: Record<string, string> = {
  create: 'set up|spin up|jot down|write up|write down|draw up|put together',
  delete: 'throw away|throw out|get rid of|tear down|take down|clean up|clear out',
  cancel: 'call off',
  complete: 'tick off|check off|cross off',
  enable: 'turn on|switch on',
  disable: 'turn off|switch off',
  stop: 'shut down',
  start: 'kick off|fire up|boot up',
  restore: 'bring back',
  rollback: 'roll back',
  search: 'look up|look for',
  show: 'pull up|bring up|find out|tell me|give me|let me know',
  login: 'log in|sign in',
  count: 'how many',
  todo: 'to-do',
};

const WORD_FOR = new Map(
  Object.entries(PHRASES).flatMap(([word, phrases]) => phrases.split('|').map((phrase) => [phrase, word])),
);
const ANY_PHRASE = new RegExp(`\\b(?:${[...WORD_FOR.keys()].join('|')})\\b`, 'gi');

export function withoutPhrases(text: string): string {
  return text.replace(ANY_PHRASE, (phrase) => WORD_FOR.get(phrase.toLowerCase())!);
}
