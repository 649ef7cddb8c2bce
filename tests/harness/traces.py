"""Collects what the functions send to the X-Ray daemon."""

import socketserver
import threading


class TraceDaemon(socketserver.UDPServer):
    max_packet_size = 65_536

    def __init__(self):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.segments = []
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def process_request(self, request, client_address):
        self.segments.append(request[0].decode())

    def stop(self):
        self.shutdown()
        self.server_close()
