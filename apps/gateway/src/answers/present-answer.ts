import { mayNotAsk, pass, passedResult, refuse, type Verdict } from '@sluice/admission';
import { asObject, capabilitiesToward, type JsonObject, mayBeAsked, type Reply } from '@sluice/protocol';
import type { Outcome } from '../call/call.ts';
import type { Presentation } from '../model/presentation.ts';
import { presentCompletion } from './present-completion.ts';
import { asksForCapability, presentError } from './present-error.ts';
import { presentPrompt } from './present-prompt.ts';
import { presentResource } from './present-resource.ts';
import { presentNewTask, presentTask } from './present-task.ts';
import { presentToolResult, presentToScript } from './present-tool.ts';
import type { PresentationHost, Presenter } from './presenter.ts';
import { redact } from './redact.ts';

/**
 * Turns a server's answer into the caller's reply. It is masked before anything else reads it, so that no way to a client
 * or into a payload goes around that. A question's state and a task's id are still the server's own.
 */
export async function presentAnswer(
  given: Reply,
  maskedCredentials: number,
  presentation: Presentation,
  host: PresentationHost,
): Promise<Verdict<Outcome>> {
  const { value: redacted, refusal } = redact(given, maskedCredentials, presentation.maskKinds);
  if (refusal) return refuse(refusal);
  const { reply, masked } = redacted;
  if (asksTooMuch(reply, presentation)) return refuse(mayNotAsk(presentation.server));
  const outcome = await present(reply, { presentation, host, masked });
  return pass(masked ? { ...outcome, detail: { ...outcome.detail, masked } } : outcome);
}

function present({ result, error }: Reply, presenter: Presenter): Outcome | Promise<Outcome> {
  const { subject, admissionId, maxResultTokens } = presenter.presentation;
  if (error) return presentError(error, presenter);
  if (subject.kind === 'task') return presentTask(result, subject, presenter);
  if (result.resultType === 'input_required') return presentInputRequests(result, admissionId);
  switch (subject.kind) {
    case 'tool':
      return result.resultType === 'task'
        ? presentNewTask(result, presenter.presentation)
        : presentToolResult(result, subject, presenter);
    case 'script':
      return presentToScript(result, subject.output, admissionId);
    case 'resource':
      return presentResource(passedResult(result, admissionId), subject, presenter);
    case 'prompt':
      return presentPrompt(passedResult(result, admissionId), presenter);
    default:
      return presentCompletion(passedResult(result, admissionId), maxResultTokens);
  }
}

/** A server may ask what it likes, whatever it was told that the client can do. */
function asksTooMuch({ result, error }: Reply, presentation: Presentation): boolean {
  const { subject, asking, capabilities } = presentation;
  if (error) {
    // Where Sluice kept a capability back, it would not help the client to declare it again.
    const required = asksForCapability(error, presentation) ? asObject(asObject(error.data).requiredCapabilities) : {};
    return (['sampling', 'roots'] as const).some((name) => Object.hasOwn(required, name) && !asking[name]);
  }
  if (subject.kind !== 'task' && result.resultType !== 'input_required') return false;
  const allowed = capabilitiesToward(asking, capabilities);
  return !Object.values(asObject(result.inputRequests)).every((question) => mayBeAsked(allowed, asObject(question)));
}

function presentInputRequests(result: JsonObject, admissionId: string): Outcome {
  const asks = [...new Set(Object.values(asObject(result.inputRequests)).map((question) => asObject(question).method))];
  return { reply: { result: passedResult(result, admissionId) }, outcome: 'ok', detail: { asks } };
}
