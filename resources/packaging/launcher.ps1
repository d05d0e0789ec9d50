# The Start menu entry and the file type. With no program given, it removes them.
$ErrorActionPreference = 'Stop'
$scene = 'HKCU:\Software\Classes\.marginlab'
$lesson = 'HKCU:\Software\Classes\.marginlesson'
$type = 'HKCU:\Software\Classes\MarginLab.Scene'

foreach ($old in $env:MARGINLAB_LINK, $scene, $lesson, $type) {
    if (Test-Path -LiteralPath $old) { Remove-Item -LiteralPath $old -Recurse }
}
if ($env:MARGINLAB_PROGRAM) {
    $link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:MARGINLAB_LINK)
    $link.TargetPath = $env:MARGINLAB_PROGRAM
    $link.Arguments = [string]$env:MARGINLAB_ARGUMENTS
    $link.IconLocation = $env:MARGINLAB_ICON
    $link.Save()

    $start = '{0}{1}{0} {2}' -f [char]34, $env:MARGINLAB_PROGRAM, $env:MARGINLAB_ARGUMENTS
    $open = '{1} {0}%1{0}' -f [char]34, $start.Replace('%', '%%')
    New-Item -Force $scene, $lesson -Value 'MarginLab.Scene' | Out-Null
    New-Item -Force $type -Value 'MarginLab scene or lesson' | Out-Null
    New-Item -Force ($type + '\DefaultIcon') -Value $env:MARGINLAB_ICON | Out-Null
    New-Item -Force ($type + '\shell\open\command') -Value $open | Out-Null
}
