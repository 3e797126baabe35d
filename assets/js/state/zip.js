// Just enough of the zip format to give a session another place.

const END_BYTES = 22;
/** The size of the two headers before the member's name, and where each has its checksum. */
const LOCAL = { bytes: 30, checksum: 14 };
const CENTRAL = { bytes: 46, checksum: 16, offset: 42 };
const GZIP = { header: 10, trailer: 8 };

async function through(bytes, stream) {
  const piped = new Blob([bytes]).stream().pipeThrough(stream);
  return new Uint8Array(await new Response(piped).arrayBuffer());
}

function fields(bytes) {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** A copy of a zip, with `change` applied to the text of its last member, which is called `name`.
 * It must be as skviz/sessions/format.py writes it: deflated, with no extra fields or comments. */
export async function withLastMember(zip, name, change) {
  const end = zip.slice(-END_BYTES);
  const directory = zip.slice(fields(end).getUint32(16, true), -END_BYTES);
  const central = directory.subarray(-(CENTRAL.bytes + name.length));
  const start = fields(central).getUint32(CENTRAL.offset, true);
  const local = zip.slice(start, start + LOCAL.bytes + name.length);
  const packed = zip.subarray(start + local.length, -(directory.length + END_BYTES));
  const text = new TextDecoder().decode(
    await through(packed, new DecompressionStream("deflate-raw")),
  );

  // A gzip file is the deflated data, followed by the checksum and the size that a zip needs too.
  const gzip = await through(change(text), new CompressionStream("gzip"));
  const data = gzip.subarray(GZIP.header, -GZIP.trailer);
  const trailer = fields(gzip.subarray(-GZIP.trailer));
  const facts = [trailer.getUint32(0, true), data.length, trailer.getUint32(4, true)];
  facts.forEach((value, place) => {
    fields(local).setUint32(LOCAL.checksum + 4 * place, value, true);
    fields(central).setUint32(CENTRAL.checksum + 4 * place, value, true);
  });
  fields(end).setUint32(16, start + local.length + data.length, true);
  return new Blob([zip.subarray(0, start), local, data, directory, end]);
}
