/** A field that the API always sets, although protobuf lets any message be missing. */
export function required<T>(field: T | undefined): T {
  if (field === undefined) throw new Error("The server's reply lacks a field");
  return field;
}
