/**
 * Stands between the harness and a bench's ports. `sent` and `received` get the board and a chunk as a
 * byte string, and return what is passed on instead.
 */
export function tamperedCables({ sent = (_, text) => text, received = (_, text) => text }) {
  return (bench) => ({
    ...bench,
    async locate(board) {
      const address = await bench.locate(board);
      const open = async (options) => {
        const port = await address.binding.open(options);
        const [write, deliver] = [port.write.bind(port), port.deliver.bind(port)];
        port.write = (bytes) => write(Buffer.from(sent(board, bytes.toString("latin1")), "latin1"));
        port.deliver = (text) => deliver(received(board, text, port));
        return port;
      };
      return { ...address, binding: { ...address.binding, open } };
    },
  });
}
