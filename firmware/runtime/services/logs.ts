export function startLogs(): void {}
