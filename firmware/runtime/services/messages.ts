export function startMessages(): void {}
