import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import { countOf } from '../components/count.js';
import { StatusChip } from '../components/status-chip.js';
import { Tile, Tiles } from '../components/tiles.js';
import { BANDS, hasListed } from './wording.js';

export function Headline({ server }: { server: ServerStatus }): ReactElement {
  const { safety, quality, design, tools } = server;
  return (
    <Tiles>
      <Tile label="Safety" detail={<StatusChip {...BANDS[safety?.band ?? 'unscored']} />}>
        {safety?.score ?? '–'}
      </Tile>
      <Tile label="Quality" detail={quality ? 'out of 100' : 'Unscored'}>
        {quality?.score ?? '–'}
      </Tile>
      <Tile
        label="Design grade"
        detail={hasListed(server) ? `of its ${countOf(tools, 'tool')}` : 'Not listed yet'}
      >
        {design?.grade ?? '–'}
      </Tile>
      <Tile label="Tokens per request" detail="estimated">
        {design?.tokens.toLocaleString() ?? '–'}
      </Tile>
    </Tiles>
  );
}
