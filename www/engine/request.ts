/** `fetch`, which rejects in plain words unless the file is on its way. */
export async function request(url: URL | string, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, options).catch((cause) => {
    options.signal?.throwIfAborted();
    // A browser does not tell a page which of the two it is.
    throw new Error('the server cannot be reached, or does not let other sites read its files (CORS)', { cause });
  });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}
