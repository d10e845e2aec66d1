import { alpha, type PaletteOptions, type ThemeOptions } from '@mui/material';

const SANS = '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif';
export const MONOSPACE = 'ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace';

function themeOf(palette: PaletteOptions): ThemeOptions {
  return {
    palette,
    shape: { borderRadius: 8 },
    typography: {
      fontFamily: SANS,
      h1: { fontSize: '1.5rem', fontWeight: 600, letterSpacing: '-0.015em', lineHeight: 1.3 },
      h2: { fontSize: '1rem', fontWeight: 600, lineHeight: 1.4 },
      h3: { fontSize: '0.875rem', fontWeight: 600, lineHeight: 1.5 },
      body1: { fontSize: '0.875rem' },
      body2: { fontSize: '0.8125rem' },
      button: { textTransform: 'none', fontWeight: 600 },
    },
    components: {
      MuiAlert: {
        styleOverrides: {
          root: ({ theme, ownerState }) => ({
            backgroundColor: alpha(theme.palette[ownerState.severity ?? 'info'].main, 0.11),
          }),
          message: { overflowWrap: 'anywhere' },
        },
      },
      MuiButton: { defaultProps: { disableElevation: true } },
      MuiCard: { defaultProps: { variant: 'outlined' } },
      MuiDialog: { styleOverrides: { paper: { margin: 8 }, paperFullWidth: { width: 'calc(100% - 16px)' } } },
      MuiFormControl: {
        defaultProps: { variant: 'outlined', size: 'small', margin: 'none', fullWidth: true },
      },
      MuiTextField: { defaultProps: { variant: 'outlined', size: 'small', margin: 'none', fullWidth: true } },
      MuiOutlinedInput: { styleOverrides: { root: { backgroundColor: palette.background?.paper } } },
      MuiFormHelperText: { styleOverrides: { root: { marginInline: 2, fontSize: '0.8125rem' } } },
      MuiPaper: { styleOverrides: { root: { backgroundImage: 'none' } } },
      MuiLink: { defaultProps: { underline: 'hover' } },
      MuiToggleButton: {
        styleOverrides: {
          root: {
            color: palette.text?.secondary,
            '&.Mui-selected': { boxShadow: 'inset 0 0 0 1px currentColor' },
          },
        },
      },
      MuiTableCell: {
        styleOverrides: {
          root: {
            borderColor: palette.divider,
            fontSize: '0.875rem',
            'tbody tr:last-child &': { border: 0 },
          },
          sizeSmall: { padding: '10px 16px' },
          head: { color: palette.text?.secondary, fontSize: '0.8125rem', fontWeight: 600 },
        },
      },
    },
  };
}

export const lightTheme = themeOf({
  mode: 'light',
  primary: { main: '#14685f' },
  success: { main: '#1c6b3f' },
  warning: { main: '#8a5200' },
  error: { main: '#b02a2a' },
  info: { main: '#285d9c' },
  background: { default: '#f6f7f6', paper: '#ffffff' },
  text: { primary: '#1a2322', secondary: '#586563' },
  divider: '#e1e6e4',
});

export const darkTheme = themeOf({
  mode: 'dark',
  primary: { main: '#6ccdbf' },
  success: { main: '#74ce98' },
  warning: { main: '#e8b560' },
  error: { main: '#f39490' },
  info: { main: '#8bb8ee' },
  background: { default: '#101514', paper: '#181f1e' },
  text: { primary: '#e5ebe9', secondary: '#9daba8' },
  divider: '#2a3432',
});
