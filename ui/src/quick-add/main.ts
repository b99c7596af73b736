import '../styles/index.css';
import { mount } from 'svelte';
import Window from './Window.svelte';

mount(Window, { target: document.body });
