// Imported before any schema is made: zod would try `eval`, which the page's security policy reports.

import { config } from "zod/v4/core";

config({ jitless: true });
