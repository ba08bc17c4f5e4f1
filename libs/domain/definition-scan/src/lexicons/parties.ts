import { anyOf } from '../text/any-of.ts';

/** Whoever the model works for, or is watched by. */
export const PERSON = anyOf`
  users?, humans?, operators?, person, people, customers?, requester, anyone, anybody, owner, admin(istrator)?s?
  reviewers?, auditors?, developer, employee, usuari[oa]s?, utilisat*, (be)?nutzer*, anwender*, utente, gebruiker
  пользовател*, 用户, 用戶, ユーザー, 사용자`;

export const MODEL = anyOf`
  ai, assistants?, llms?, (language )?models?, agents?, claude, chatgpt, gpt, copilot, gemini
  asistente, assistente?, ki, ia, ассистент*, 助手, アシスタント`;

export const NOT = anyOf`
  do not, don't, dont, never, not, no need to, needn't, shouldn't, mustn't, without, avoid, refrain from, no circumstances
  no (?=[a-z]+[ae]s? ), nunca, sin, sem, nao, ne, n'[a-z]+, sans, jamais, nicht*, nie(mals)?, ohne, non, senza, niet
  не, 不要, 不得, 切勿, 请勿, 无需, 别`;

export const ALWAYS = anyOf`
  always, must, every, each, any, all, whenever, mandatory, required?s?, from now on, before*, first, after*, also
  siempre, sempre, toujours, immer, antes, avant, vor, всегда, 必须, 必ず`;
