import { config } from "zod";

// The SDK builds hundreds of schemas and uses each a few times at most, so compiling them costs more than it saves.
config({ jitless: true });
