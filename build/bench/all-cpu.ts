/** Counts the CPU time of processes that detach themselves, which takes Linux. */
import { dlopen } from "bun:ffi";

const PR_SET_CHILD_SUBREAPER = 36;
const RUSAGE_CHILDREN = -1;

/** Returns a function that does `work`, waits for every process that it led to, and gives their CPU time in milliseconds. */
export function cpuMeter(): (work: () => void) => number {
  const { prctl, waitpid, getrusage } = dlopen("libc.so.6", {
    prctl: { args: ["int", "u64"], returns: "int" },
    waitpid: { args: ["int", "ptr", "int"], returns: "int" },
    getrusage: { args: ["int", "ptr"], returns: "int" },
  }).symbols;
  // Orphans then become our children, and the system adds up what they used.
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) !== 0) throw new Error("Detached processes cannot be counted here");

  function used(): number {
    while (waitpid(-1, null, 0) > 0);
    const usage = new BigInt64Array(18);
    getrusage(RUSAGE_CHILDREN, usage);
    const [userSeconds = 0n, userMicros = 0n, systemSeconds = 0n, systemMicros = 0n] = usage;
    return Number(userSeconds + systemSeconds) * 1000 + Number(userMicros + systemMicros) / 1000;
  }
  return (work) => {
    const before = used();
    work();
    return used() - before;
  };
}
