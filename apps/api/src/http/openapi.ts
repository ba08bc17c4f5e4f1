import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PRODUCT } from '@sluice/contracts';
import type { Settings } from '@sluice/runtime';

const TENANT_PARAMETER = { name: 'tenant', in: 'path', required: true, schema: { type: 'string' } } as const;

/** `/openapi.json` and `/docs`, both made from the routes' own schemas on first use. */
export function serveOpenApi(app: NestFastifyApplication, settings: Settings): void {
  const config = new DocumentBuilder()
    .setTitle(PRODUCT.title)
    .setDescription('Administers tenants, their servers and access, and reads their audit logs.')
    .setVersion(PRODUCT.version)
    .addServer(settings.publicUrl)
    .addBearerAuth({ type: 'http', bearerFormat: 'The operator token, or a key' })
    .build();

  function describe(): OpenAPIObject {
    const document = SwaggerModule.createDocument(app, config, {
      operationIdFactory: (controller, method) => `${controller.replace(/Controller$/, '')}_${method}`,
    });
    // The guard reads the tenant, so no handler declares it.
    for (const [path, item] of Object.entries(document.paths)) {
      if (path.includes('{tenant}')) item.parameters = [TENANT_PARAMETER];
    }
    return document;
  }

  SwaggerModule.setup('docs', app, describe, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: `${PRODUCT.title} REST API`,
    // The default would send the document's URL to an outside validator.
    swaggerOptions: { validatorUrl: null },
  });
}
