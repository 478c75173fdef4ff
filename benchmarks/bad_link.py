#!/usr/bin/env python3
"""Sends the frames that arrive on an interface back, late or not at all: bad_link.py INTERFACE LOSS% DELAY_MS SEED.

It stands in for the netem queueing discipline, which small kernels leave out. SIGTERM prints what it has done.
"""
import collections
import random
import select
import signal
import socket
import sys
import time

ETH_P_IP = 0x0800
SOL_PACKET, PACKET_VNET_HDR = 263, 15
SO_RCVBUFFORCE, BUFFER_BYTES = 33, 32 << 20
MAX_FRAME_BYTES = 1 << 17


def relay(interface, loss, delay, chance):
    link = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    # A virtual link leaves checksums unfinished, and this header carries that fact with the frame.
    link.setsockopt(SOL_PACKET, PACKET_VNET_HDR, 1)
    link.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, BUFFER_BYTES)
    link.bind((interface, ETH_P_IP))
    held = collections.deque()
    passed = dropped = 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    print("ready", flush=True)
    try:
        while True:
            if select.select([link], [], [], max(0, held[0][0] - time.monotonic()) if held else None)[0]:
                frame = link.recv(MAX_FRAME_BYTES)
                if chance.random() < loss:
                    dropped += 1
                else:
                    held.append((time.monotonic() + delay, frame))
            while held and held[0][0] <= time.monotonic():
                link.send(held.popleft()[1])
                passed += 1
    finally:
        print(f"{passed} packets passed, {dropped} dropped")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    relay(sys.argv[1], int(sys.argv[2]) / 100, int(sys.argv[3]) / 1000, random.Random(int(sys.argv[4])))
