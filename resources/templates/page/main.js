import { startBrowser } from "browser";
import { byId } from "elements";
import { startExports } from "exports";
import { linkMaps } from "maps";

startExports();
linkMaps();
if (byId("packed")) await startBrowser();
// The sentences have moved what stands below them.
byId(location.hash.slice(1))?.scrollIntoView();
