import { createRoot } from 'react-dom/client';
import { Console } from './app/console.js';
import { createAuthProvider } from './session/auth-provider.js';
import { followSignInLink } from './session/sign-in-link.js';

const container = document.getElementById('console');
if (container === null) throw new Error('The page has no #console element');

const authProvider = createAuthProvider();
const signInFailure = await followSignInLink(authProvider);
createRoot(container).render(<Console authProvider={authProvider} signInFailure={signInFailure} />);
