import type { SvgIconProps } from '@mui/material';
import type { ComponentType } from 'react';
import type { Audience } from './roles.js';

export interface AreaPage {
  readonly load: () => Promise<{ readonly Body: ComponentType }>;
  /** Where it is narrower than the area's. */
  readonly audience?: Audience;
}

/** An entry of the navigation, and the pages below it. */
export interface Area {
  /** The first step of its addresses, and the name of its react-admin resource. */
  readonly name: string;
  readonly label: string;
  readonly icon: ComponentType<SvgIconProps>;
  readonly audience: Audience;
  /** An API path that lists what waits there. The navigation shows how many. */
  readonly waiting?: string;
  /** By the rest of the address, such as `:id`. The area's first page has the empty one. */
  readonly pages: Readonly<Record<string, AreaPage>>;
}

/** A page whose code is fetched when it is first opened. */
export function page<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
  audience?: Audience,
): AreaPage {
  return { load: async () => ({ Body: (await load())[name] }), audience };
}
