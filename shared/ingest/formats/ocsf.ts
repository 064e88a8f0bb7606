import { KIND } from '../kinds.ts';
import { given, type LogFormat } from './format.ts';
import { clientName, logonKind, ticketHost } from './windows-logon.ts';

const AUTHENTICATION = 3002;
const ACTIVITY = { logon: 1, authenticationTicket: 3, serviceTicket: 4 };

/** The Authentication class of the Open Cybersecurity Schema Framework, as Security Lake stores it. */
export const ocsf: LogFormat = {
  name: 'OCSF',
  recognises: (fields) => fields.has('class_uid') && fields.has('time', 'time_dt'),
  read(fields) {
    const number = (name: string): string => `TRY_CAST(${fields.value(name).sql} AS INTEGER)`;
    const firstGiven = (...names: string[]): string => `coalesce(${names.map((each) => given(fields.text(each)))})`;
    const name = fields.text('user.name');
    const logon = { type: 'logon_type', name, sid: fields.text('user.uid'), address: 'client' };
    const status = `lower(${fields.text('status')})`;
    return {
      derived: {
        activity: `CASE WHEN ${number('class_uid')} = ${AUTHENTICATION} THEN ${number('activity_id')} END`,
        outcome: `coalesce(${number('status_id')}, CASE ${status} WHEN 'success' THEN 1 WHEN 'failure' THEN 2 END)`,
        // The numbers are Windows' own, except that 0 means unknown.
        logon_type: `coalesce(nullif(${number('logon_type_id')}, 0), 3)`,
        client: given(fields.text('src_endpoint.ip')),
        // For a ticket, the endpoint is the domain controller.
        target: `CASE WHEN activity = ${ACTIVITY.serviceTicket} THEN ${ticketHost(fields.text('service.name'))}
          ELSE ${firstGiven('dst_endpoint.hostname', 'dst_endpoint.name', 'dst_endpoint.ip')} END`,
        client_name: `coalesce(${given(fields.text('src_endpoint.hostname'))},
          CASE WHEN logon_type = 3 THEN ${fields.text('src_endpoint.name')} END)`,
      },
      time: fields.value('time', 'time_dt'),
      kind: `CASE
        WHEN coalesce(activity, 0) NOT IN (${Object.values(ACTIVITY)}) THEN ${KIND.otherEvent}
        WHEN activity = ${ACTIVITY.logon} AND target IS NULL THEN ${KIND.cloudSignIn}
        WHEN outcome = 2 THEN ${KIND.failure}
        WHEN outcome IS DISTINCT FROM 1 THEN ${KIND.outcomeUnknown}
        WHEN activity = ${ACTIVITY.logon} THEN ${logonKind(logon)}
        WHEN activity = ${ACTIVITY.serviceTicket} AND target IS NOT NULL THEN ${KIND.ticket}
        ELSE ${KIND.ticketForNoHost} END`,
      user: given(name),
      domain: fields.text('user.domain'),
      src: clientName('client_name', `coalesce(target, '')`),
      address: 'client',
      dst: 'target',
    };
  },
};
