// Runs checks.py under Pyodide, from the project's root, with this script's arguments.
const { loadPyodide } = require("pyodide");

loadPyodide()
  .then((pyodide) => {
    pyodide.mountNodeFS("/project", process.cwd());
    pyodide.runPython(`
import os, runpy, sys
os.chdir("/project")
sys.dont_write_bytecode = True
sys.argv[1:] = ${JSON.stringify(process.argv.slice(2))}
runpy.run_path("tests/runtimes/checks.py")`);
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
