import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PRODUCT } from '@sluice/contracts';
import type { Settings } from '@sluice/installation';
import { PROBLEM_TYPE } from './send-problem.ts';

type Parameter = NonNullable<OpenAPIObject['paths'][string]['parameters']>[number];

const TENANT_PARAMETER = { name: 'tenant', in: 'path', required: true, schema: { type: 'string' } } as const;

const FORCE_PARAMETER = {
  name: 'force',
  in: 'query',
  required: false,
  description:
    "Go ahead although someone's access widens (`access.widened`), or connections are deleted (`connections.lost`).",
  schema: { type: 'string', enum: ['true', 'false'] },
} satisfies Parameter;
const LOSES_CONNECTIONS = /\/(config|(servers|principals|templates)\/\{name\})$/;

/** `/openapi.json` and `/docs`, both made on first use. */
export function serveOpenApi(app: INestApplication, settings: Settings): void {
  SwaggerModule.setup('docs', app, () => ({ ...describeApi(app), servers: [{ url: settings.publicUrl }] }), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: `${PRODUCT.title} REST API`,
    // The default would send the document's URL to an outside validator.
    swaggerOptions: { validatorUrl: null },
  });
}

export function describeApi(app: INestApplication): OpenAPIObject {
  const config = new DocumentBuilder()
    .setTitle(PRODUCT.title)
    .setDescription('Administers tenants, their servers and access, and reads their audit logs.')
    .setVersion(PRODUCT.version)
    .addBearerAuth({ type: 'http', bearerFormat: 'The operator token, or a key' })
    .build();
  const document = SwaggerModule.createDocument(app, config, {
    operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '')}_${method}`,
  });
  for (const [path, item] of Object.entries(document.paths)) {
    for (const operation of [item.get, item.put, item.post, item.patch, item.delete]) {
      if (operation?.parameters) operation.parameters = operation.parameters.filter((each) => !isTenant(each));
      // Nest gives every answer of a route the same media type.
      const problem = operation?.responses.default;
      if (problem && 'content' in problem) problem.content = { [PROBLEM_TYPE]: problem.content!['application/json']! };
    }
    // One interceptor reads `force` for every route.
    for (const operation of [path.includes('{tenant}/') && item.delete, LOSES_CONNECTIONS.test(path) && item.put]) {
      if (operation) operation.parameters = [...(operation.parameters ?? []), FORCE_PARAMETER];
    }
    // The guard reads the tenant, so most handlers don't declare it.
    if (path.includes('{tenant}')) item.parameters = [TENANT_PARAMETER];
  }
  allowNull(document);
  return document;
}

function isTenant(parameter: object): boolean {
  return 'name' in parameter && parameter.name === 'tenant';
}

/** In OpenAPI 3.0 `nullable` does not widen an `enum`, and means nothing without a `type`, so a generated client would reject the null. */
function allowNull(node: unknown): void {
  if (typeof node !== 'object' || node === null) return;
  const schema = node as { nullable?: unknown; enum?: unknown[]; type?: unknown; allOf?: unknown; anyOf?: unknown };
  if (schema.nullable === true && !schema.type && (schema.allOf ?? schema.anyOf)) {
    const { allOf, anyOf } = schema;
    delete schema.nullable;
    delete schema.allOf;
    schema.anyOf = [allOf ? { allOf } : { anyOf }, { type: 'object', nullable: true, enum: [null] }];
  }
  if (schema.nullable === true && schema.enum?.includes(null) === false) schema.enum = [...schema.enum, null];
  Object.values(node).forEach(allowNull);
}
