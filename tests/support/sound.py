"""A real PulseAudio server whose speaker goes nowhere, with a microphone that hears that speaker."""

import os
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from tests.support.driving import wait_until

RATE = 48_000


class SoundServer:
    def __enter__(self):
        self._home = tempfile.TemporaryDirectory()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._home.cleanup()

    def start(self):
        """After `kill`, it comes back at the same address."""
        home = self._home.name
        socket = Path(home, "socket")
        socket.unlink(missing_ok=True)
        modules = [
            f"module-native-protocol-unix socket={socket} auth-anonymous=1",
            f"module-null-sink norewinds=1 rate={RATE}",
            "module-remap-source master=null.monitor source_name=microphone",
        ]
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += [f"-L{module}" for module in modules]
        private = os.environ | {"HOME": home, "XDG_RUNTIME_DIR": home, "XDG_CONFIG_HOME": home}
        self.process = subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL)
        wait_until(socket.exists)
        os.environ["PULSE_SERVER"] = f"unix:{socket}"

    def kill(self):
        self.process.kill()
        self.process.wait()


def pitch_of(samples):
    """The strongest frequency, in hertz."""
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


class Ear:
    """Hears what reaches the speaker. `sounded_at` is when it first heard something since `clear`."""

    def __init__(self, keeps=True):
        self._keeps = keeps
        self.clear()

    def __enter__(self):
        shape = ["--format=float32le", "--channels=1", f"--rate={RATE}", "--latency-msec=10"]
        self._process = subprocess.Popen(["parec", "--device=null.monitor", *shape], stdout=subprocess.PIPE)
        self._process.stdout.read(4)  # It is listening.
        self._thread = threading.Thread(target=self._listen)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._thread.join()
        self._process.communicate()

    def clear(self):
        self._blocks = []
        self.sounded_at = None

    def heard(self):
        return np.trim_zeros(np.concatenate([np.zeros(0, np.float32), *self._blocks]))

    def _listen(self):
        while len(block := self._process.stdout.read(960)) == 960:
            samples = np.frombuffer(block, np.float32)
            if self._keeps:
                self._blocks.append(samples)
            if self.sounded_at is None and samples.any():
                self.sounded_at = time.perf_counter()
