import { KIND } from '../kinds.ts';
import { given, type LogFormat } from './format.ts';
import { clientName, logonKind, logonType } from './windows-logon.ts';

/** The DeviceLogonEvents table, from advanced hunting, the streaming export or Sentinel. */
export const defender: LogFormat = {
  name: 'Defender DeviceLogonEvents',
  recognises: (fields) => ['DeviceName', 'ActionType', 'AccountName'].every((name) => fields.has(name)),
  read(fields) {
    const [name, device, action] = [fields.text('AccountName'), fields.text('DeviceName'), fields.text('ActionType')];
    const logon = { type: 'logon_type', name, sid: fields.text('AccountSid'), address: 'client' };
    return {
      derived: { logon_type: logonType(fields.text('LogonType')), client: given(fields.text('RemoteIP')) },
      time: fields.value('Timestamp', 'Timestamp [UTC]', 'TimeGenerated', 'TimeGenerated [UTC]'),
      kind: `CASE ${action} WHEN 'LogonSuccess' THEN ${logonKind(logon)} WHEN 'LogonFailed' THEN ${KIND.failure}
        WHEN 'LogonAttempted' THEN ${KIND.outcomeUnknown} ELSE ${KIND.otherEvent} END`,
      user: given(name),
      domain: fields.text('AccountDomain'),
      src: clientName(fields.text('RemoteDeviceName'), device),
      address: 'client',
      dst: device,
    };
  },
};
