/** What `read` gives, or `otherwise` if it throws: other programs' files and processes may come or go at any moment. */
export function orElse<Value, Otherwise>(read: () => Value, otherwise: Otherwise): Value | Otherwise {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
