import type { App } from "../../../src/apps/app.ts";
import { SERVICES, type Service } from "../../../src/apps/program.ts";

/** @param code the app's bundle, from which whatever it does not use has been dropped */
export function servicesOf(code: string, app: App): Service[] {
  const used: Record<Service, unknown> = {
    messages: app.onMessage || code.includes("SN_MAIL"),
    setting: app.onSetting || code.includes("SN_SETTING"),
    logs: /\b(print|console)\b/.test(code),
    settled: /\bsettled\b/.test(code),
  };
  return SERVICES.filter((service) => used[service]);
}
