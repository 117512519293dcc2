@echo off
rem Installs Draftlab if need be and opens the lesson. Arguments go to the `draftlab` command.
setlocal
for %%P in ("%PYTHON%" python py) do (
  %%P -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 && (set "found=%%~P" & goto start)
)
echo Draftlab needs Python 3.11 or later. Install it, or name it: set PYTHON=C:\path\to\python.exe 1>&2
exit /b 1
:start
"%found%" "%~dp0start.py" %*
