; The Windows installer. It installs for one user, and so needs no administrator.
; release.py defines TARGET, VERSION, BUNDLE, ICON and OUT.

Target ${TARGET}
Name "MarginLab"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
InstallDir "$LOCALAPPDATA\Programs\MarginLab"

!include MUI2.nsh
!include FileFunc.nsh

!define PROGRAM "$INSTDIR\MarginLab.exe"
!define LINK "$SMPROGRAMS\MarginLab.lnk"
!define CLASSES "Software\Classes"
!define KIND "MarginLab.Scene"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\MarginLab"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs MarginLab ${VERSION} for you alone, in place of any \
    earlier version.$\n$\nYour scenes, lessons and settings stay as they are."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed NAME
    ${DoWhile} ${FileExists} "$INSTDIR\${NAME}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${NAME}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "MarginLab is running. Close it first." \
            /SD IDCANCEL IDRETRY +2
        Abort "MarginLab is running, so nothing was changed."
    ${Loop}
!macroend

; By name, because the user may have saved something in the folder.
!macro RemoveProgram
    !insertmacro WaitUntilClosed MarginLab.exe
    !insertmacro WaitUntilClosed marginlab-cli.exe
    RMDir /r "$INSTDIR\_internal"
    RMDir /r "$INSTDIR\licences"
    Delete "${PROGRAM}"
    Delete "$INSTDIR\marginlab-cli.exe"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${BUNDLE}"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    SetOutPath "$DOCUMENTS"  ; where the shortcut starts
    CreateShortcut "${LINK}" "${PROGRAM}"

    WriteRegStr HKCU "${CLASSES}\.marginlab" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\.marginlesson" "" "${KIND}"
    WriteRegStr HKCU "${CLASSES}\${KIND}" "" "MarginLab scene or lesson"
    WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
    ${RefreshShellIcons}

    WriteRegStr HKCU "${LISTED}" DisplayName "MarginLab"
    WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTED}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegDWORD HKCU "${LISTED}" NoModify 1
    WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    Delete "${LINK}"
    DeleteRegKey HKCU "${CLASSES}\.marginlab"
    DeleteRegKey HKCU "${CLASSES}\.marginlesson"
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    DeleteRegKey HKCU "${LISTED}"
    ${RefreshShellIcons}
SectionEnd
