// The browser may forbid storage, or have none left. The page then only remembers less.
type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, item: string): string | undefined {
  try {
    return window[area].getItem(`rollwright.${item}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: Area, item: string, value: string): void {
  try {
    window[area].setItem(`rollwright.${item}`, value);
  } catch {
    // See above.
  }
}
