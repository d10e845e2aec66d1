import type { ReactElement } from 'react';
import { Page } from '../components/page.js';
import { SinkFields } from './sink-fields.js';
import { TargetsSection } from './targets-section.js';
import { WebhookFields } from './webhook-fields.js';
import { SINK_TYPES, TOPICS, WEBHOOK_FORMATS } from './wording.js';

export function TargetsPage(): ReactElement {
  return (
    <Page title="Targets" summary="Where the gateway sends notifications and its record.">
      <TargetsSection
        kind="notification"
        title="Notifications"
        blank={{ format: 'slack', url: '', topics: ['approvals', 'alerts'] }}
        Fields={WebhookFields}
        describe={({ format, topics }) =>
          `${WEBHOOK_FORMATS[format]}, for ${topics.map((topic) => TOPICS[topic].toLowerCase()).join(' and ')}`
        }
      >
        These hear when a call waits for a person or an alert is raised. They never get a call’s arguments.
      </TargetsSection>
      <TargetsSection
        kind="export"
        title="Export of the record"
        blank={{ type: 'webhook', url: '', headers: {}, format: 'json', payloads: false }}
        Fields={SinkFields}
        describe={({ type, format, payloads }) =>
          `${SINK_TYPES[type]}, as ${format.toUpperCase()}, ${payloads ? 'with' : 'without'} arguments and results`
        }
      >
        These get every event from the start of the log, in order. One that is down loses nothing.
      </TargetsSection>
    </Page>
  );
}
