import { z } from 'zod';
import { PRODUCT } from '../../core/config/product.js';
import { type ApiRoute, apiRoute } from './route.js';

/** Describes the API from the very schemas that check its input. */
export function openApiRoute(routes: readonly ApiRoute[]): ApiRoute {
  let document: object | undefined;
  return apiRoute({
    method: 'GET',
    path: '/openapi.json',
    summary: 'Describe this API',
    access: 'public',
    handle: () => (document ??= describeApi(routes)),
  });
}

function describeApi(routes: readonly ApiRoute[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    (paths[route.path.replaceAll(/:(\w+)/g, '{$1}')] ??= {})[route.method.toLowerCase()] =
      describeRoute(route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Gatehouse admin API', version: PRODUCT.version },
    servers: [{ url: '/api/v1' }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  };
}

function describeRoute({ summary, access, params, query, body }: ApiRoute): object {
  return {
    summary,
    description: typeof access === 'string' ? undefined : `Needs the ${access.join(' or ')} role.`,
    'x-roles': access === 'public' ? undefined : access === 'signed-in' ? ['user'] : access,
    security: access === 'public' ? [] : [{ token: [] }],
    parameters: [...parametersOf(params, 'path'), ...parametersOf(query, 'query')],
    requestBody: body && { required: true, content: { 'application/json': { schema: inputSchemaOf(body) } } },
    responses: {
      '2XX': { description: 'Done.' },
      default: { description: 'A failure, as {error: {code, message}}.' },
    },
  };
}

function parametersOf(schema: z.ZodType | undefined, place: 'path' | 'query'): object[] {
  const { properties = {}, required = [] } = schema ? inputSchemaOf(schema) : {};
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: property,
  }));
}

function inputSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
}
