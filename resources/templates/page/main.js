import { startBrowser } from "browser";
import { byId } from "elements";
import { startExports } from "exports";
import { startPrinting } from "printing";

startExports();
startPrinting();
if (byId("packed")) await startBrowser();
