import {
  applyDecorators,
  type CallHandler,
  type ExecutionContext,
  Injectable,
  type NestInterceptor,
  UseInterceptors,
} from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { LIMITS, Problem } from '@sluice/contracts';
import { canonicalJson } from '@sluice/protocol';
import { Keyring } from '@sluice/secrets';
import { TenantWriter } from '@sluice/tenants';
import type { FastifyReply } from 'fastify';
import { from, lastValueFrom, type Observable } from 'rxjs';
import type { AuthenticatedRequest } from '../auth/actor.ts';

const HEADER = 'Idempotency-Key';
const KEY = /^[ -~]{1,255}$/;

/** The answer is stored in the change's own commit, and retries take the tenant's lock, so the work is done exactly once. */
@Injectable()
class IdempotencyInterceptor implements NestInterceptor {
  constructor(
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const key = request.headers[HEADER.toLowerCase()];
    if (key === undefined) return next.handle();
    if (typeof key !== 'string' || !KEY.test(key))
      throw Problem.at(HEADER, 'request.invalid', 'Give 1 to 255 printable ASCII characters.');
    return from(this.once(key, request, context.switchToHttp().getResponse(), next));
  }

  private once(key: string, request: AuthenticatedRequest, reply: FastifyReply, next: CallHandler): Promise<unknown> {
    const caller = request.actor!;
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { tx, tenant } = scope;
      const { digests, storage } = this.keyring.keysOf(tenant);
      // The answer holds a secret, so only the credential that asked gets it again.
      const { actor, bearer, scopes = null } = caller;
      const narrowing = bearer ? [scopes, bearer.credential.window ?? null] : [];
      const where = {
        tenantId: tenant.id,
        key: digests.digest(canonicalJson([actor.credential ?? actor.name, key, ...narrowing])),
      };
      const asked = digests.digest(canonicalJson([request.url, request.body ?? {}]));
      const since = new Date(Date.now() - LIMITS.idempotencyMs);
      await tx.keptAnswer.deleteMany({ where: { tenantId: tenant.id, createdAt: { lt: since } } });

      const kept = await tx.keptAnswer.findFirst({ where });
      if (kept) {
        if (kept.asked !== asked)
          throw Problem.at(HEADER, 'idempotency.reused', 'This key was sent with another request.');
        reply.header('idempotent-replayed', 'true');
        return JSON.parse(storage.decrypt(kept.answer, `answer ${where.key}`).toString()) as unknown;
      }
      request.actor = { ...caller, within: scope };
      const answer: unknown = await lastValueFrom(next.handle());
      await tx.keptAnswer.create({
        data: { ...where, asked, answer: storage.encrypt(JSON.stringify(answer), `answer ${where.key}`) },
      });
      return answer;
    });
  }
}

/** Makes a `POST` that answers a new secret safe to retry. */
export function Idempotent(): MethodDecorator {
  return applyDecorators(
    UseInterceptors(IdempotencyInterceptor),
    ApiHeader({ name: HEADER, required: false, description: 'A retry with the same key gets the first answer.' }),
  );
}
