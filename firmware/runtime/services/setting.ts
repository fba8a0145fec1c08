export function startSetting(): void {}
